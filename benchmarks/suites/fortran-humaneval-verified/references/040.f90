program triples_sum_to_zero
  implicit none
  integer :: n, i, j
  integer, allocatable :: a(:)
  logical :: ok

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  ok = .false.
  do i = 1, n
    do j = 1, i - 1
      if (any(a(i) + a(j) + a(:j - 1) == 0)) ok = .true.
    end do
  end do
  print '(a)', trim(merge('true ', 'false', ok))
end program triples_sum_to_zero
