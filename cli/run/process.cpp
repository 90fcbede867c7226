#include "process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>
#include <system_error>

namespace anyfft::cli {
namespace {

// A terminal signals the whole process group, so the child has had those. Only its hangup goes to the leader
// of the session alone.
bool should_pass_on(const siginfo_t& signal, pid_t child) {
  if (signal.si_code == SI_KERNEL) return signal.si_signo == SIGHUP && getsid(0) == getpid();
  return signal.si_signo != SIGCHLD && signal.si_pid != child;
}

int wait_passing_on(const sigset_t& signals, pid_t child) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&signals, &signal) > 0 && should_pass_on(signal, child)) kill(child, signal.si_signo);
  }
  return status;
}

[[noreturn]] void end_as(int status) {
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  prctl(PR_SET_DUMPABLE, 0);  // A core file of ours would overwrite the program's.
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  (void)std::signal(signal, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  (void)raise(signal);
  _exit(128 + signal);  // The first process of a container survives its own signals.
}

}  // namespace

void become(const Command& command) {
  constexpr int not_executable = 126, not_found = 127;  // As in a shell.
  // execvp() would give a binary that the kernel refuses to the shell, as a script.
  command.binary.empty() ? execvp(command.words[0], command.words)
                         : execv(command.binary.c_str(), command.words);
  const int cause = errno;
  std::cerr << "anyfft: cannot run " << command.words[0] << ": " << std::strerror(cause) << '\n';
  _exit(cause == ENOENT ? not_found : not_executable);
}

void supervise(const Command& command, const std::function<void()>& afterwards) {
  sigset_t signals, inherited_mask;
  sigfillset(&signals);
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, stop);  // A shell must see us stop.
  sigprocmask(SIG_BLOCK, &signals, &inherited_mask);
  const auto inherited_handler = std::signal(SIGCHLD, SIG_DFL);  // An ignored child leaves no status.

  const pid_t parent = getpid(), child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "anyfft: cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // The signal that cannot be passed on.
    if (getppid() != parent) (void)raise(SIGKILL);
    (void)std::signal(SIGCHLD, inherited_handler);
    sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
    become(command);
  }
  // So that the other end of a pipe sees it when the program closes its own.
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  const int status = wait_passing_on(signals, child);
  afterwards();
  end_as(status);
}

}  // namespace anyfft::cli
