package io.npukit.operator.precompiled;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files outside the driver's tree that the vendor's modules and libraries read. */
record VendorFiles(HostTree files) {
  private static final String USUAL_HOME = "/usr/local/Ascend";
  private static final String RECORD = "/etc/ascend_install.info";
  private static final String HOME_KEY = "Driver_Install_Path_Param";
  private static final String EVENTS = "dms_events_conf.lst";

  /** The modules learn from this file where the chips' boot images are. */
  private static final String HOME_SETTING = "/lib/davinci.conf";

  /** Without that file, they look here. */
  private static final String FALLBACK_ROOT = "/home/bios/driver";

  /** Returns the root of a driver that someone else has installed, also if only part is left. */
  Optional<String> foreignRoot(Releases releases) throws IOException {
    boolean ours = releases.isOurs();
    if (!ours
        && (!files.list(Releases.ROOT).isEmpty()
            || Files.isSymbolicLink(files.entry(Releases.ROOT)))) {
      return Optional.of(Releases.ROOT);
    }
    String recorded = record().getOrDefault(HOME_KEY, "").replaceAll("^[\"']|[\"']$", "");
    for (String home : List.of(USUAL_HOME, recorded.startsWith("/") ? recorded : USUAL_HOME)) {
      String root = home + "/" + Archive.TREE;
      for (String sign :
          List.of("/version.info", "/script/uninstall.sh", "/lib64/driver/libdcmi.so")) {
        if (files.exists(root + sign)
            && !files.resolve(root).equals(files.resolve(Releases.ROOT))) {
          return Optional.of(root);
        }
      }
    }
    return Optional.empty();
  }

  /** Returns why {@link #place} would fail. */
  Optional<Blocker> obstacle() throws IOException {
    if (!canCreate(RECORD)) {
      return Optional.of(
          new Blocker(
              "ReadOnlyHost",
              "The driver needs files in /etc, which is read-only. Make it writable."));
    }
    Path fallback = files.entry(FALLBACK_ROOT);
    boolean fallbackServes =
        !files.exists(HOME_SETTING)
            && canCreate(FALLBACK_ROOT)
            && (Files.isSymbolicLink(fallback) || !Files.exists(fallback));
    if (canCreate(HOME_SETTING) || namesOurHome() || fallbackServes) {
      return Optional.empty();
    }
    return Optional.of(
        new Blocker(
            "ReadOnlyHost",
            ("The modules would not find the chips' boot images: %s cannot be written, and no link at %s can stand in."
                    + " Put the line DAVINCI_HOME_PATH=%s into that file in the system's image.")
                .formatted(HOME_SETTING, FALLBACK_ROOT, Releases.HOME)));
  }

  /** Writes what the modules read as they load. */
  void place() throws IOException {
    Optional<String> events = files.text(Releases.ROOT + "/script/" + EVENTS);
    if (events.isPresent()) {
      writeIfOther("/etc/" + EVENTS, events.get());
    }
    if (namesOurHome()) {
      return;
    }
    if (canCreate(HOME_SETTING)) {
      files.write(HOME_SETTING, "DAVINCI_HOME_PATH=" + Releases.HOME + "\n");
    } else {
      files.link(FALLBACK_ROOT, Path.of(Releases.ROOT));
    }
  }

  /** Records the installation as the vendor's installer does, and keeps the other keys. */
  void recordStatus(String status, boolean forAll) throws IOException {
    Map<String, String> record = record();
    String user = DeviceNodes.owner(files).isPresent() ? DeviceNodes.USER : "root";
    record.put("UserName", user);
    record.put("UserGroup", user);
    record.put(HOME_KEY, Releases.HOME);
    record.put("Driver_Install_Type", "full");
    record.put("Driver_Install_For_All", forAll ? "yes" : "no");
    record.put("Driver_Install_Status", status);
    StringBuilder text = new StringBuilder();
    record.forEach((key, value) -> text.append(key).append('=').append(value).append('\n'));
    writeIfOther(RECORD, text.toString());
  }

  private Map<String, String> record() throws IOException {
    Map<String, String> record = new LinkedHashMap<>();
    for (String line : files.text(RECORD).orElse("").lines().toList()) {
      String[] parts = line.split("=", 2);
      if (parts.length == 2) {
        record.put(parts[0].strip(), parts[1].strip());
      }
    }
    return record;
  }

  private boolean namesOurHome() throws IOException {
    return files
        .text(HOME_SETTING)
        .orElse("")
        .lines()
        .anyMatch(line -> line.strip().equals("DAVINCI_HOME_PATH=" + Releases.HOME));
  }

  private void writeIfOther(String path, String text) throws IOException {
    if (!files.text(path).equals(Optional.of(text))) {
      files.write(path, text);
    }
  }

  /** Root passes every check of a mode, but a folder that is closed to its owner is meant to be. */
  private boolean canCreate(String path) throws IOException {
    Path folder = files.entry(path).resolve("..").normalize();
    while (!Files.exists(folder)) {
      folder = folder.resolve("..").normalize();
    }
    return Files.isWritable(folder)
        && Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OWNER_WRITE);
  }
}
