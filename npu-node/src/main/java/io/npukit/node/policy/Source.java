package io.npukit.node.policy;

/** A place where an admin can put half of the policy. A later one outranks an earlier one. */
enum Source {
  CODES_FILE("codesFile", Source.CODES),
  CUSTOMIZATION_FILE("customizationFile", Source.CUSTOMIZATION),
  CODES_KEY("codesKey", Source.CODES),
  CUSTOMIZATION_KEY("customizationKey", Source.CUSTOMIZATION);

  private static final String CODES = "faultCode.json";
  private static final String CUSTOMIZATION = "faultCustomization.json";

  private final String storedAs;
  private final String fileName;

  Source(String storedAs, String fileName) {
    this.storedAs = storedAs;
    this.fileName = fileName;
  }

  String storedAs() {
    return storedAs;
  }

  /** Returns the name of the file, which is also the ConfigMap's key. */
  String fileName() {
    return fileName;
  }

  boolean isFile() {
    return this == CODES_FILE || this == CUSTOMIZATION_FILE;
  }

  FaultPolicy applyTo(FaultPolicy policy, String text) {
    return fileName.equals(CODES) ? policy.withCodes(text) : policy.withCustomization(text);
  }

  /** Throws a {@link PolicyException} if the text would be refused. */
  void check(String text) {
    if (fileName.equals(CODES)) {
      CodesFile.parse(text);
    } else {
      CustomizationFile.parse(text);
    }
  }

  String describe() {
    return isFile()
        ? "/usr/local/" + fileName
        : fileName + " in the ConfigMap mindx-dl-fault-config";
  }
}
