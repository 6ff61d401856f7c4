program select_words
  implicit none
  character(len=*), parameter :: vowels = 'aeiouAEIOU'
  character(len=1000) :: s
  integer :: n, i
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  read (*, *) n
  w = words_of(s)
  do i = 1, size(w)
    if (len_trim(w(i)) - occurrences(w(i), vowels) == n) write (*, '(a, 1x)', advance='no') trim(w(i))
  end do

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

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program select_words
