program factorial_or_sum
  implicit none
  integer :: n, i, j
  integer, allocatable :: d(:)

  read (*, *) n
  do i = 1, n
    d = [(j, j = 1, i)]
    if (mod(i, 2) == 0) then
      write (*, '(i0, 1x)', advance='no') product(d)
    else
      write (*, '(i0, 1x)', advance='no') sum(d)
    end if
  end do
end program factorial_or_sum
