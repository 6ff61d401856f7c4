program is_bored
  implicit none
  character(len=1000) :: s
  integer :: k, total

  read (*, '(a)') s
  total = 0
  do
    s = adjustl(s)
    if (scan(s, ' .?!') == 2 .and. s(:1) == 'I') total = total + 1
    k = scan(s, '.?!')
    if (k == 0) exit
    s = s(k + 1:)
  end do
  print '(i0)', total
end program is_bored
