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
    integer :: at

    occurrences = count([(index(set, string(at:at)) /= 0, at = 1, len_trim(string))])
  end function occurrences

  function translated(string, from, to)
    character(len=*), intent(in) :: string, from, to
    character(len=len_trim(string)) :: translated
    integer :: at, place

    translated = string
    do at = 1, len(translated)
      place = index(from, string(at:at))
      if (place /= 0) translated(at:at) = to(place:place)
    end do
  end function translated
end program split_words
