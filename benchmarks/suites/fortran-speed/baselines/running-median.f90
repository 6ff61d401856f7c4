program running_median
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:), median(:), window(:)
  integer :: seed, n, width, i
  read *, seed, n, width
  allocate (x(n), median(n - width + 1))
  call start(seed)
  call fill(x, n)
  do i = 1, n - width + 1
    window = x(i:i + width - 1)
    call sort(window)
    median(i) = (window((width + 1) / 2) + window(width / 2 + 1)) / 2
  end do
  call summarise(median, n - width + 1)
contains
  subroutine sort(a)
    real(real64), intent(inout) :: a(:)
    real(real64) :: item
    integer :: i, j
    do i = 2, size(a)
      item = a(i)
      do j = i - 1, 1, -1
        if (a(j) <= item) exit
        a(j + 1) = a(j)
      end do
      a(j + 1) = item
    end do
  end subroutine
end program
