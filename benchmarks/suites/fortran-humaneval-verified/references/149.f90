program sorted_list_sum
  implicit none
  integer :: n, m, k
  character(len=200), allocatable :: strings(:)
  logical, allocatable :: left(:)

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  left = mod(len_trim(strings), 2) == 0
  do while (any(left))
    m = minval(len_trim(strings), mask=left)
    k = minloc(strings, dim=1, mask=left .and. len_trim(strings) == m)
    write (*, '(a, 1x)', advance='no') trim(strings(k))
    left(k) = .false.
  end do
end program sorted_list_sum
