package play

import "math"

// histogram counts values too many to keep. It holds each to 9 significant bits, which is within 0.2%.
type histogram struct {
	counts []int
	total  int
}

const (
	// droppedBits of a float32's 23 bits of fraction are rounded away.
	droppedBits = 15
	// least is the smallest value that is told from 0. It has the second bucket.
	least       = 1.0 / 16
	leastBucket = (127 - 4) << (23 - droppedBits)
)

func (h *histogram) add(value float64) {
	bucket := 0
	if value >= least {
		bucket = int((math.Float32bits(float32(value))+1<<(droppedBits-1))>>droppedBits) - leastBucket + 1
	}
	if short := bucket + 1 - len(h.counts); short > 0 {
		h.counts = append(h.counts, make([]int, short)...)
	}
	h.counts[bucket]++
	h.total++
}

// percentile is the least value that so many in a hundred do not exceed.
func (h *histogram) percentile(p float64) float64 {
	left := int(math.Ceil(p * float64(h.total) / 100))
	for bucket, count := range h.counts {
		left -= count
		if left > 0 {
			continue
		}
		if bucket > 0 {
			return float64(math.Float32frombits(uint32(bucket-1+leastBucket) << droppedBits))
		}
		break
	}
	return 0
}
