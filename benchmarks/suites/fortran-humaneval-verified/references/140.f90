program fix_spaces
  implicit none
  character(len=1000) :: s
  integer :: n, m, i, k
  character(len=:), allocatable :: text

  read (*, '(a)', advance='no', size=n, iostat=k) s
  text = ''
  i = 1
  do while (i <= n)
    m = verify(s(i:n) // '.', ' ') - 1
    if (m == 0) then
      text = text // s(i:i)
    else if (m > 2) then
      text = text // '-'
    else
      text = text // repeat('_', m)
    end if
    i = i + max(m, 1)
  end do
  print '(a)', text
end program fix_spaces
