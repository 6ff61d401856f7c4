program is_nested
  implicit none
  character(len=1000) :: s
  integer :: i
  character, allocatable :: c(:)
  character(len=:), allocatable :: text

  read (*, '(a)') s
  c = characters(s)
  text = '[[]]'
  do i = 1, size(c)
    if (index(text, c(i)) == 1) text = text(2:)
  end do
  print '(a)', trim(merge('true ', 'false', text == ''))

contains

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program is_nested
