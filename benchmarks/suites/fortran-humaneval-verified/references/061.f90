program correct_bracketing
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  print '(a)', trim(merge('true ', 'false', balanced(s, '(')))

contains

  logical function balanced(string, opening)
    character(len=*), intent(in) :: string, opening
    integer :: at, depth

    balanced = .false.
    depth = 0
    do at = 1, len_trim(string)
      depth = depth + merge(1, -1, string(at:at) == opening)
      if (depth < 0) return
    end do
    balanced = depth == 0
  end function balanced
end program correct_bracketing
