program count_upper
  implicit none
  character(len=1000) :: s
  character, allocatable :: c(:)

  read (*, '(a)') s
  c = characters(s)
  print '(i0)', count(index('AEIOU', c(1::2)) > 0)

contains

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program count_upper
