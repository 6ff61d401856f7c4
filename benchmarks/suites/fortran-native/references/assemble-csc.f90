program assemble_csc
  implicit none
  integer :: m, n, t, j, row, total
  integer, allocatable :: triplets(:, :), ptr(:), rows(:), values(:)
  logical, allocatable :: waiting(:)

  read (*, *) m, n, t
  allocate (triplets(3, t), ptr(n + 1), rows(0), values(0))
  if (t > 0) read (*, *) triplets
  ptr(1) = 1
  do j = 1, n
    waiting = triplets(2, :) == j
    do while (any(waiting))
      row = minval(triplets(1, :), waiting)
      total = sum(triplets(3, :), waiting .and. triplets(1, :) == row)
      waiting = waiting .and. triplets(1, :) /= row
      if (total == 0) cycle
      rows = [rows, row]
      values = [values, total]
    end do
    ptr(j + 1) = size(rows) + 1
  end do
  print *, size(rows), ptr, rows, values
end program assemble_csc
