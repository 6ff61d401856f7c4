program get_max_triples
  implicit none
  integer :: n, i, j, total
  integer, allocatable :: d(:)

  read (*, *) n
  d = [(i * i - i + 1, i = 1, n)]
  total = 0
  do i = 1, n
    do j = i + 1, n
      total = total + count(mod(d(i) + d(j) + d(j + 1:), 3) == 0)
    end do
  end do
  print '(i0)', total
end program get_max_triples
