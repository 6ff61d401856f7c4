program any_length_fft
  use iso_fortran_env, only: dp => real64, int64
  implicit none
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: n, m, length, j
  integer(int64) :: s
  complex(dp), allocatable :: chirp(:), a(:), b(:), twiddle(:), x(:)

  read (*, *) n, s, m
  ! Bluestein: jk = (j^2 + k^2 - (k - j)^2) / 2 turns the transform into a convolution, of any length that is enough.
  length = 2
  do while (length < 2 * n - 1)
    length = 2 * length
  end do
  allocate (chirp(0:n - 1), a(0:length - 1), b(0:length - 1), twiddle(0:length / 2 - 1), source=(0.0_dp, 0.0_dp))
  do j = 0, length / 2 - 1
    twiddle(j) = exp(cmplx(0, -2 * pi * j / length, dp))
  end do
  do j = 0, n - 1
    s = mod(48271 * s, 2147483647_int64)
    chirp(j) = exp(cmplx(0, -pi * mod(int(j, int64)**2, 2_int64 * n) / n, dp))
    a(j) = (mod(s, 201_int64) - 100) * chirp(j)
    b(j) = conjg(chirp(j))
    b(modulo(-j, length)) = b(j)
  end do
  call fft(a)
  call fft(b)
  a = conjg(a * b)
  call fft(a)
  x = conjg(a(:n - 1)) * chirp / length
  print *, (sum(abs(real(x(j::m)) + 2 * aimag(x(j::m)))), j=1, m)

contains

  ! Stockham's ordering, which needs no bit reversal.
  subroutine fft(z)
    complex(dp), intent(inout) :: z(0:length - 1)
    complex(dp), allocatable :: old(:)
    integer :: stride, first, k

    allocate (old(0:length - 1))
    stride = 1
    do while (stride < length)
      old = z
      do first = 0, length / 2 - 1, stride
        do k = first, first + stride - 1
          z(k + first) = old(k) + old(k + length / 2)
          z(k + first + stride) = (old(k) - old(k + length / 2)) * twiddle(first)
        end do
      end do
      stride = 2 * stride
    end do
  end subroutine fft
end program any_length_fft
