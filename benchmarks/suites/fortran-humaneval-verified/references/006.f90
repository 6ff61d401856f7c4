program parse_nested_parens
  implicit none
  character(len=1000) :: s
  integer :: i, depth, best

  read (*, '(a)') s
  depth = 0
  best = 0
  do i = 1, len_trim(s)
    if (s(i:i) == ' ') cycle
    depth = depth + merge(1, -1, s(i:i) == '(')
    best = max(best, depth)
    if (depth == 0) then
      write (*, '(i0, 1x)', advance='no') best
      best = depth
    end if
  end do
end program parse_nested_parens
