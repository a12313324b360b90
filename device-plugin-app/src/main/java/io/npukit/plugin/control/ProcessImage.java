package io.npukit.plugin.control;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Replaces this process's image with a fresh one of the same command line. */
public final class ProcessImage {
  private static final String PLATFORM_PATH = "jna.platform.library.path";
  private static final int CLONE_FILES = 0x400;
  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;
  private static final int SIG_SETMASK = 2;
  private static final int SIGSET_BYTES = 128;
  private static final int FIRST_PRIVATE_DESCRIPTOR = 3;

  /** For descriptors that other threads open or close while the list is being read. */
  private static final int SPARE_DESCRIPTORS = 256;

  private ProcessImage() {}

  /**
   * Keeps the PID, the environment and the three standard streams, and nothing else.
   *
   * @param cancelled asked at the last moment; if it says yes, the method returns
   * @throws IOException if the image stays as it is
   */
  public static void replace(BooleanSupplier cancelled) throws IOException {
    String program = Files.readSymbolicLink(Path.of("/proc/self/exe")).toString();
    byte[] commandLine = Files.readAllBytes(Path.of("/proc/self/cmdline"));
    if (commandLine.length == 0 || commandLine[commandLine.length - 1] != 0) {
      throw new IOException("/proc/self/cmdline does not show the whole command line.");
    }
    // Unless this is set, JNA runs ldconfig, which a small image lacks.
    System.getProperties().putIfAbsent(PLATFORM_PATH, "/usr/lib64:/lib64:/usr/lib:/lib");
    try (Memory words = new Memory(commandLine.length);
        Memory noSignals = new Memory(SIGSET_BYTES)) {
      NativeLibrary libc = NativeLibrary.getProcess();
      Function execv = libc.getFunction("execv");
      Pointer[] arguments = arguments(commandLine, words);
      noSignals.clear();
      libc.getFunction("sigprocmask").invokeInt(new Object[] {SIG_SETMASK, noSignals, null});
      closeDescriptorsOnExec(libc);
      if (!cancelled.getAsBoolean()) {
        execv.invokeInt(new Object[] {program, arguments});
        throw new IOException("Cannot execute " + program + ": errno " + Native.getLastError());
      }
    } catch (LinkageError e) {
      throw new IOException("Cannot reach execv through JNA: " + e, e);
    }
  }

  /** The bytes are passed on as they are, whatever their encoding. JNA adds the closing NULL. */
  private static Pointer[] arguments(byte[] commandLine, Memory words) {
    words.write(0, commandLine, 0, commandLine.length);
    List<Pointer> starts = new ArrayList<>();
    for (int i = 0; i < commandLine.length; i++) {
      if (i == 0 || commandLine[i - 1] == 0) {
        starts.add(words.share(i));
      }
    }
    return starts.toArray(Pointer[]::new);
  }

  /** One open device node would keep the kernel's module in use. */
  private static void closeDescriptorsOnExec(NativeLibrary libc) throws IOException {
    // In a table of this thread's own, the driver's threads can open no more. A container without
    // privileges may forbid that, which leaves them a moment.
    libc.getFunction("unshare").invokeInt(new Object[] {CLONE_FILES});
    String[] open = new File("/proc/self/fd").list();
    if (open == null) {
      throw new IOException("Cannot list /proc/self/fd.");
    }
    int last = Stream.of(open).mapToInt(Integer::parseInt).max().orElse(0) + SPARE_DESCRIPTORS;
    Function fcntl = libc.getFunction("fcntl");
    // Downwards, since a new descriptor takes the lowest free number.
    for (int descriptor = last; descriptor >= FIRST_PRIVATE_DESCRIPTOR; descriptor--) {
      fcntl.invokeInt(new Object[] {descriptor, F_SETFD, FD_CLOEXEC});
    }
  }
}
