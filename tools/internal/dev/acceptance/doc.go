// Package acceptance holds the tests that play whole matches over the real stack. It has no code of its own.
package acceptance
