program driver
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use statistics, only: moments
  implicit none
  type(moments) :: part(2), copy
  real(real64) :: x(200)
  integer :: n, i, k, doublings

  read *, doublings
  do k = 1, 2
    read *, n, x(:n)
    do i = 1, n
      call part(k)%add(x(i))
    end do
    do i = 1, doublings
      copy = part(k)
      call part(k)%absorb(copy)
    end do
    call show(part(k))
  end do
  call part(1)%absorb(part(2))
  call show(part(1))
  read *, x(1)
  call part(1)%add(x(1))
  call show(part(1))
contains
  subroutine show(m)
    type(moments), intent(in) :: m
    integer(int64) :: samples
    real(real64) :: mean, variance
    samples = m%samples()
    mean = m%mean()
    variance = m%variance()
    print *, samples, mean, variance
  end subroutine
end program
