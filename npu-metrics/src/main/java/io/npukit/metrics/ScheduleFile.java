package io.npukit.metrics;

import com.google.gson.JsonElement;
import io.npukit.node.policy.AdminFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the admin's file of groups. A bad edit keeps the last schedule. Not thread-safe. */
final class ScheduleFile {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduleFile.class);

  /** The vendor's present place, and that of its v7.3. */
  private static final List<String> PLACES =
      List.of(
          "user/mind-cluster/npu-exporter-config/metricConfiguration.json",
          "usr/local/metricConfiguration.json");

  private final Map<Path, AdminFile> files = new LinkedHashMap<>();
  private final MetricsSettings settings;
  private final Schedule standard;
  private Schedule edited;
  private String complaint = "";

  ScheduleFile(MetricsSettings settings) {
    this.settings = settings;
    this.standard = Schedule.standard(settings.ownsNode());
    this.edited = standard;
    PLACES.stream()
        .map(settings.hostRoot()::resolve)
        .forEach(path -> files.put(path, new AdminFile(path)));
  }

  Schedule read() {
    edited = readFirst();
    return settings.interval().map(edited::withOneInterval).orElse(edited);
  }

  private Schedule readFirst() {
    for (Map.Entry<Path, AdminFile> file : files.entrySet()) {
      try {
        Optional<JsonElement> json = file.getValue().read();
        if (json.isPresent()) {
          Schedule next = standard.edited(json.get());
          if (!next.equals(edited) || !complaint.isEmpty()) {
            LOG.info("The groups of metrics follow {}.", file.getKey());
          }
          complaint = "";
          return next;
        }
      } catch (IllegalArgumentException e) {
        String text = file.getKey() + " is refused: " + e.getMessage();
        if (!text.equals(complaint)) {
          LOG.error("{}. The groups of metrics stay as they were.", text);
        }
        complaint = text;
        return edited;
      }
    }
    complaint = "";
    return standard;
  }
}
