program solve
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  character(len=1000) :: s

  read (*, '(a)') s
  if (scan(s, lower // upper) > 0) then
    print '(a)', translated(s, lower // upper, upper // lower)
  else
    print '(a)', reversed(trim(s))
  end if

contains

  function reversed(string)
    character(len=*), intent(in) :: string
    character(len=len(string)) :: reversed
    integer :: at

    reversed = ''
    do at = 1, len(string)
      reversed = string(at:at) // reversed
    end do
  end function reversed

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
end program solve
