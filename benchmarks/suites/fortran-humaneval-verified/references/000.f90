program has_close_elements
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n, i
  real(real64), allocatable :: a(:)
  real(real64) :: threshold
  logical :: ok

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) threshold
  ok = .false.
  do i = 2, n
    if (any(abs(a(:i - 1) - a(i)) < threshold)) ok = .true.
  end do
  print '(a)', trim(merge('true ', 'false', ok))
end program has_close_elements
