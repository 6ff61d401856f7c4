program digit_sum
  implicit none
  character(len=1000) :: s
  character, allocatable :: c(:)

  read (*, '(a)') s
  c = characters(s)
  print '(i0)', sum(iachar(c), mask=c >= 'A' .and. c <= 'Z')

contains

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program digit_sum
