program is_nested
  implicit none
  character(len=1000) :: s
  integer :: i
  character(len=:), allocatable :: text

  read (*, '(a)') s
  text = '[[]]'
  do i = 1, len_trim(s)
    if (index(text, s(i:i)) == 1) text = text(2:)
  end do
  print '(a)', trim(merge('true ', 'false', text == ''))
end program is_nested
