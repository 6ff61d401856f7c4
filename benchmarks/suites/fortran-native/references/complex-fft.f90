program complex_fft
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, k
  character(7) :: direction
  complex(dp), allocatable :: x(:)

  read (*, *) n, direction
  allocate (x(n))
  read (*, *) x
  if (direction == 'forward') then
    x = fft(x)
  else
    x = conjg(fft(conjg(x))) / n
  end if
  print *, (real(x(k)), aimag(x(k)), k=1, n)

contains

  recursive function fft(z) result(y)
    complex(dp), intent(in) :: z(:)
    complex(dp) :: y(size(z)), even(size(z) / 2), odd(size(z) / 2)
    integer :: j

    y = z
    if (size(z) == 1) return
    even = fft(z(1::2))
    odd = fft(z(2::2)) * exp(cmplx(0, -acos(-1.0_dp) * [(j, j=0, size(odd) - 1)] / size(odd), dp))
    y = [even + odd, even - odd]
  end function fft
end program complex_fft
