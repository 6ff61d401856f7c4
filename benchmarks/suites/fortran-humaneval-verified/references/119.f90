program match_parens
  implicit none
  integer :: blank
  character(len=400) :: line
  character(len=200) :: parts(2)
  logical :: ok

  read (*, *)
  read (*, '(a)') line  ! flang's list-directed input takes a parenthesis for a complex number
  blank = index(line, ' ')
  parts(1) = line(:blank)
  parts(2) = adjustl(line(blank:))
  ok = balanced(trim(parts(1)) // parts(2), '(') .or. balanced(trim(parts(2)) // parts(1), '(')
  print '(a)', trim(merge('Yes', 'No ', ok))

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
end program match_parens
