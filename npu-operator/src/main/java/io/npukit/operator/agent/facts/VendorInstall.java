package io.npukit.operator.agent.facts;

import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.Mode;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the vendor's installer, or one that imitates it, has left on a host.
 *
 * @param unfinished {@code driver} or {@code firmware}, if its files are there but do not count
 */
public record VendorInstall(HostTree files, InfoFile info, Set<String> unfinished) {
  /** Where the installer puts {@code driver} and {@code firmware}, unless told otherwise. */
  public static final String USUAL_PATH = "/usr/local/Ascend";

  private static final String IMMUTABLE_PATH = "/var/lib/Ascend";

  /** Reads the installer's record. */
  public static VendorInstall read(HostTree files) throws IOException {
    return new VendorInstall(files, InfoFile.read(files, "/etc/ascend_install.info"), Set.of());
  }

  /** Returns this without the files of {@code driver} or {@code firmware}. */
  public VendorInstall without(Set<String> parts) {
    return new VendorInstall(files, info, parts);
  }

  /** Returns the driver, if a whole one is on disk. */
  public Optional<Installed> driver() throws IOException {
    // Older releases record no status at all.
    String status = info.get("Driver_Install_Status");
    if (unfinished.contains("driver")
        || !(status.isEmpty() || status.equalsIgnoreCase("complete"))) {
      return Optional.empty();
    }
    for (String path : paths("Driver_Install_Path_Param")) {
      String root = path + "/driver";
      String version = versionIn(root);
      if (!version.isEmpty() && files.exists(root + "/lib64")) {
        return Optional.of(new Installed(Mode.HOST_INSTALL, version, firmwareVersion(), "", root));
      }
    }
    return Optional.empty();
  }

  /** Returns the version of the firmware package; empty if none was installed from this host. */
  public String firmwareVersion() throws IOException {
    for (String path : paths("Firmware_Install_Path_Param", "Driver_Install_Path_Param")) {
      String version = versionIn(path + "/firmware");
      if (!version.isEmpty() && !unfinished.contains("firmware")) {
        return version;
      }
    }
    return "";
  }

  /** Returns the folder that the driver is in, or is to be in. */
  public String path() {
    return paths("Driver_Install_Path_Param").get(0);
  }

  /** Tells whether the driver lets every user open the devices. */
  public boolean isForAll() {
    return info.get("Driver_Install_For_All").equalsIgnoreCase("yes");
  }

  /** Returns a text that changes whenever an installer touches the driver or the firmware. */
  public String stamp() throws IOException {
    StringBuilder stamp = new StringBuilder(info.get("Driver_Install_Status"));
    for (String path : paths("Firmware_Install_Path_Param", "Driver_Install_Path_Param")) {
      for (String part : List.of("/driver", "/firmware")) {
        Path file = files.resolve(path + part + "/version.info");
        if (Files.exists(file)) {
          stamp.append(' ').append(versionIn(path + part)).append('@');
          stamp.append(Files.getLastModifiedTime(file).toMillis());
        }
      }
    }
    return stamp.toString();
  }

  /**
   * Returns a text that changes whenever {@code driver} or {@code firmware} is installed, even from
   * the same package and with its times kept.
   */
  public String identity(String part) throws IOException {
    StringBuilder identity = new StringBuilder();
    for (String path : paths("Firmware_Install_Path_Param", "Driver_Install_Path_Param")) {
      Path file = files.resolve(path + "/" + part + "/version.info");
      if (Files.exists(file)) {
        identity.append(Files.getAttribute(file, "unix:ctime"));
      }
    }
    return identity.toString();
  }

  private String versionIn(String folder) throws IOException {
    return InfoFile.read(files, folder + "/version.info").get("Version");
  }

  private List<String> paths(String... keys) {
    Stream<String> recorded =
        Stream.of(keys)
            .map(info::get)
            .filter(path -> path.startsWith("/"))
            .map(path -> path.replaceFirst("/+$", ""));
    return Stream.concat(recorded, Stream.of(USUAL_PATH, IMMUTABLE_PATH)).distinct().toList();
  }
}
