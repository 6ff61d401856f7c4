program max_fill
  implicit none
  integer, allocatable :: grid(:, :)
  integer :: capacity
  integer :: rows, columns

  read (*, *) rows
  read (*, *) columns
  allocate (grid(columns, rows))
  read (*, *) grid
  read (*, *) capacity
  print '(i0)', sum((sum(grid, dim=1) + capacity - 1) / capacity)
end program max_fill
