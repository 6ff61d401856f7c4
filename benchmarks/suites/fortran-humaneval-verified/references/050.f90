program decode_shift
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=1000) :: s

  read (*, '(a)') s
  print '(a)', translated(s, lower(6:) // lower(:5), lower)

contains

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
end program decode_shift
