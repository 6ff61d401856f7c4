program split_words
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  if (index(trim(s), ' ') /= 0) then
    print '(a)', trim(s)
  else if (index(s, ',') /= 0) then
    print '(a)', translated(s, ',', ' ')
  else
    print '(i0)', occurrences(s, 'bdfhjlnprtvxz')
  end if

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function translated(string, from, to)
    character(len=*), intent(in) :: string, from, to
    character(len=len_trim(string)) :: translated
    integer :: places(len_trim(string)), at

    places = index(from, characters(string))
    translated = string
    do at = 1, size(places)
      if (places(at) /= 0) translated(at:at) = to(places(at):places(at))
    end do
  end function translated

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program split_words
