program find_closest_elements
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: pair(2), gap
  integer :: n, i, j
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  gap = huge(gap)
  do i = 1, n
    do j = i + 1, n
      if (abs(a(i) - a(j)) < gap) then
        gap = abs(a(i) - a(j))
        pair = [a(i), a(j)]
      end if
    end do
  end do
  print *, minval(pair), maxval(pair)
end program find_closest_elements
