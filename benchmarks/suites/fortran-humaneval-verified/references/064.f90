program vowels_count
  implicit none
  character(len=*), parameter :: vowels = 'aeiouAEIOU'
  character(len=1000) :: s

  read (*, '(a)') s
  print '(i0)', occurrences(s, vowels) + occurrences(s(len_trim(s):), 'yY')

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
end program vowels_count
