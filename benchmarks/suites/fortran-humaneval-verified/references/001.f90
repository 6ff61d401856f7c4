program separate_paren_groups
  implicit none
  character(len=1000) :: s
  integer :: i, depth
  character(len=:), allocatable :: text

  read (*, '(a)') s
  depth = 0
  text = ''
  do i = 1, len_trim(s)
    if (s(i:i) == ' ') cycle
    depth = depth + merge(1, -1, s(i:i) == '(')
    text = text // s(i:i)
    if (depth == 0) text = text // ' '
  end do
  print '(a)', trim(text)
end program separate_paren_groups
