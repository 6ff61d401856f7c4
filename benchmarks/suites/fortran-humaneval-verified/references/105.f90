program by_length
  implicit none
  character(len=5), parameter :: names(*) = [character(len=5) :: 'One', 'Two', 'Three', 'Four', 'Five', 'Six', &
      'Seven', 'Eight', 'Nine']
  integer :: n, i, j
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  do i = 9, 1, -1
    do j = 1, count(a == i)
      write (*, '(a, 1x)', advance='no') trim(names(i))
    end do
  end do
end program by_length
