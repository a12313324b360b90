package io.npukit.dcmi;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/** Starts JNA and has it open a library, and explains the ways in which each can fail. */
final class JnaLoader {
  private static final int RTLD_LAZY = 0x1;
  private static final int RTLD_GLOBAL = 0x100;
  // The driver's own threads run in the library's code for as long as the process lives.
  private static final int RTLD_NODELETE = 0x1000;
  private static final String PLATFORM_PATH = "jna.platform.library.path";

  private JnaLoader() {}

  static NativeLibrary open(Path library) throws DriverException {
    startJna();
    try {
      return NativeLibrary.getInstance(
          library.toString(),
          Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE));
    } catch (UnsatisfiedLinkError e) {
      Throwable first = e.getSuppressed().length > 0 ? e.getSuppressed()[0] : e;
      throw new DriverException(
          DriverException.Kind.CANNOT_LOAD,
          ("Cannot load %s: %s. Use a glibc image, and list the driver's lib64, lib64/driver and"
                  + " lib64/common folders in LD_LIBRARY_PATH before the process starts.")
              .formatted(library, Text.oneLine(String.valueOf(first.getMessage()))),
          e);
    }
  }

  /**
   * One that cannot be loaded alone, as in a cycle, may yet load with the library that needs it.
   */
  static void offer(Path dependency) {
    try {
      open(dependency);
    } catch (DriverException e) {
      LoggerFactory.getLogger(JnaLoader.class).warn("{}", e.getMessage());
    }
  }

  private static void startJna() throws DriverException {
    // Unless this is set, JNA runs ldconfig to collect folders that an absolute path never needs.
    if (System.getProperty(PLATFORM_PATH) == null) {
      System.setProperty(PLATFORM_PATH, "/usr/lib64:/lib64:/usr/lib:/lib");
    }
    try {
      Native.getDefaultStringEncoding();
    } catch (LinkageError e) {
      throw new DriverException(DriverException.Kind.CANNOT_LOAD, explainFailedStart(e), e);
    }
  }

  private static String explainFailedStart(LinkageError failure) {
    if (Boolean.getBoolean("jna.nounpack")) {
      return ("JNA cannot load its native part from %s (-Djna.boot.library.path). Check that"
              + " libjnidispatch.so is there, is for this machine, and is not on a noexec mount.")
          .formatted(System.getProperty("jna.boot.library.path"));
    }
    return ("JNA cannot unpack and load its native part in %s: %s. Restart with -Djna.tmpdir=DIR,"
            + " naming a writable folder that is not mounted noexec, or with"
            + " -Djna.boot.library.path=DIR, naming one that holds libjnidispatch.so.")
        .formatted(unpackFolder(), Text.oneLine(String.valueOf(failure.getMessage())));
  }

  /** Repeats JNA's choice, because a class that failed to start cannot be asked. */
  private static String unpackFolder() {
    String chosen = System.getProperty("jna.tmpdir");
    if (chosen != null) {
      return chosen;
    }
    String cache = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    String usual =
        (cache.isBlank() ? System.getProperty("user.home") + "/.cache" : cache) + "/JNA/temp";
    return new File(usual).canWrite() ? usual : System.getProperty("java.io.tmpdir");
  }
}
