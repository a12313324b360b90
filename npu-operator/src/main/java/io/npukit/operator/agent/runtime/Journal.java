package io.npukit.operator.agent.runtime;

import com.google.gson.annotations.SerializedName;
import java.time.Instant;
import java.util.List;

/**
 * The latest edit of containerd's configuration. Each stage is stored before it is acted on.
 *
 * @param before the file's SHA-256; empty if there was no file
 * @param after the SHA-256 of what the edit writes
 * @param failure why the edit was undone, or never made
 * @param recent when the latest edits began
 */
record Journal(
    Stage stage, String file, String before, String after, String failure, List<Instant> recent) {
  static final String PATH = Records.FOLDER + "/edit.json";

  enum Stage {
    @SerializedName("Done")
    DONE,
    @SerializedName("Applying")
    APPLYING,
    /** An agent died while applying, and the next one tries once more. */
    @SerializedName("Resumed")
    RESUMED,
    @SerializedName("Restoring")
    RESTORING,
    @SerializedName("Failed")
    FAILED
  }

  Journal at(Stage next, String why) {
    return new Journal(next, file, before, after, why, recent);
  }
}
