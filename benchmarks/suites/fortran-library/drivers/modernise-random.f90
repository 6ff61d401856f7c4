program driver
  use lagged, only: rseed, rdraw
  implicit none
  integer :: rounds, round, seed, draws, mode(60), n(60), i, drawn

  read *, rounds
  do round = 1, rounds
    read *, seed, draws, (mode(i), n(i), i = 1, draws)
    call rseed(seed)
    do i = 1, draws
      call rdraw(mode(i), n(i), drawn)
      print *, drawn
    end do
  end do
end program
