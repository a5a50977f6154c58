"""Drive a React Native app from the inside."""

__version__ = "0.1.0"

# What a distributor may set before building: see docs/distribution.md.
# They stand here so that a build with none of them imports nothing to find that out.
LICENSE_PUBLIC_KEY: str | None = None
TELEMETRY_ENDPOINT: str | None = None
PACKAGE_INDEX: str | None = None
