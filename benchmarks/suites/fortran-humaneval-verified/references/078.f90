program hex_key
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  print '(i0)', occurrences(s, '2357BD')

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program hex_key
