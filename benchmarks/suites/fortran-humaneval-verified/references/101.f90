program words_string
  implicit none
  character(len=1000) :: s
  integer :: i
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  w = words_of(translated(s, ',', ' ') // ' ')
  print '(*(a, :, 1x))', (trim(w(i)), i = 1, size(w))

contains

  function words_of(line) result(list)
    character(len=*), intent(in) :: line
    character(len=200), allocatable :: list(:)
    character(len=len(line)) :: rest
    integer :: gap

    list = [character(len=200) ::]
    rest = adjustl(line)
    do while (rest /= '')
      gap = index(rest, ' ')
      list = [character(len=200) :: list, rest(:gap)]
      rest = adjustl(rest(gap:))
    end do
  end function words_of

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
end program words_string
