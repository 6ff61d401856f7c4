! The window stays sorted. The new sample takes the place of the old one, and slides to where it belongs.
program running_median
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:), median(:), window(:)
  real(real64) :: leaving
  integer :: seed, n, width, i, at
  read *, seed, n, width
  allocate (x(n), median(n - width + 1), window(0:width + 1))
  call start(seed)
  call fill(x, n)
  window(0) = -2
  window(1:) = 2
  do i = 1, n
    leaving = 2
    if (i > width) leaving = x(i - width)
    at = 1
    do while (window(at) < leaving)
      at = at + 1
    end do
    do while (window(at + 1) < x(i))
      window(at) = window(at + 1)
      at = at + 1
    end do
    do while (window(at - 1) > x(i))
      window(at) = window(at - 1)
      at = at - 1
    end do
    window(at) = x(i)
    if (i >= width) median(i - width + 1) = (window((width + 1) / 2) + window(width / 2 + 1)) / 2
  end do
  call summarise(median, n - width + 1)
end program
