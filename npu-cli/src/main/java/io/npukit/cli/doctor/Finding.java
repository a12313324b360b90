package io.npukit.cli.doctor;

import com.google.gson.annotations.SerializedName;

/** One result of a check. Its remedy is empty if there is nothing to do. */
record Finding(String check, Level level, String message, String remedy) {
  /** In ascending order of weight. */
  enum Level {
    @SerializedName("ok")
    OK,
    @SerializedName("note")
    NOTE,
    @SerializedName("warning")
    WARNING,
    @SerializedName("problem")
    PROBLEM;

    static Level problemIf(boolean essential) {
      return essential ? PROBLEM : WARNING;
    }
  }
}
