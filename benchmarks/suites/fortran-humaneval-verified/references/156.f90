program int_to_mini_roman
  implicit none
  integer, parameter :: values(*) = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1]
  character(len=2), parameter :: symbols(*) = ['m ', 'cm', 'd ', 'cd', 'c ', 'xc', 'l ', 'xl', 'x ', 'ix', &
      'v ', 'iv', 'i ']
  integer :: n, i
  character(len=:), allocatable :: text

  read (*, *) n
  text = ''
  do i = 1, size(values)
    text = text // repeat(trim(symbols(i)), n / values(i))
    n = mod(n, values(i))
  end do
  print '(a)', text
end program int_to_mini_roman
