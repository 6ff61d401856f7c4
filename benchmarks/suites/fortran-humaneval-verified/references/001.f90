program separate_paren_groups
  implicit none
  character(len=1000) :: s
  integer :: i, depth
  character, allocatable :: c(:)

  read (*, '(a)') s
  c = characters(without(s, ' '))
  depth = 0
  do i = 1, size(c)
    write (*, '(a)', advance='no') c(i)
    depth = depth + merge(1, -1, c(i) == '(')
    if (depth == 0) write (*, '(a)', advance='no') ' '
  end do

contains

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=len_trim(string)) :: kept

    kept = ''
    if (string /= '') write (kept, '(*(a))') pack(characters(string), index(set, characters(string)) == 0)
  end function without

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program separate_paren_groups
