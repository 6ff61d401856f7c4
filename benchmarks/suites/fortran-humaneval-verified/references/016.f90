program count_distinct_characters
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  character(len=1000) :: s
  integer :: i
  character(len=:), allocatable :: text

  read (*, '(a)') s
  text = translated(s, upper, lower)
  print '(i0)', count([(index(text, text(i:i)) == i, i = 1, len(text))])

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
end program count_distinct_characters
