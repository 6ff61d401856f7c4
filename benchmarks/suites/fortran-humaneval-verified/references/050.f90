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
end program decode_shift
