package tunnel

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

func openDevice() (*os.File, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 }) {
		return nil, errors.New("the tunnel needs a new network namespace")
	}
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("/dev/net/tun: %w", err)
	}
	if err := configure(fd); err != nil {
		unix.Close(fd)
		return nil, fmt.Errorf("setting up a TUN device: %w", err)
	}
	return os.NewFile(uintptr(fd), device), nil
}

func configure(tun int) error {
	control, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(control)
	request := func(fd int, name string, op uint, fill func(*unix.Ifreq)) {
		r, _ := unix.NewIfreq(name) // the names are short enough
		fill(r)
		if err == nil {
			err = unix.IoctlIfreq(fd, op, r)
		}
	}
	flags := func(f uint16) func(*unix.Ifreq) { return func(r *unix.Ifreq) { r.SetUint16(f) } }
	address := func(ip string) func(*unix.Ifreq) {
		return func(r *unix.Ifreq) { _ = r.SetInet4Addr(net.ParseIP(ip).To4()) }
	}
	request(tun, device, unix.TUNSETIFF, flags(unix.IFF_TUN|unix.IFF_NO_PI))
	request(control, device, unix.SIOCSIFADDR, address(Home))
	request(control, device, unix.SIOCSIFNETMASK, address("255.0.0.0"))
	request(control, device, unix.SIOCSIFFLAGS, flags(unix.IFF_UP))
	request(control, "lo", unix.SIOCSIFFLAGS, flags(unix.IFF_UP))
	if err != nil {
		return err
	}
	// Only the real root may lengthen the queue. Its 500 packets are too few only when hundreds of players send at once.
	request(control, device, unix.SIOCSIFTXQLEN, func(r *unix.Ifreq) { r.SetUint32(1 << 14) })
	return nil
}
