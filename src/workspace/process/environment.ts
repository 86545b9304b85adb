/** Variables that say where a toolchain is installed. Their folders stay readable when confined. */
export const TOOLCHAIN_VARIABLES = `
  NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME NODE_PATH PLAYWRIGHT_BROWSERS_PATH
  PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX PYTHONHOME PYTHONPATH PYTHONUSERBASE UV_PYTHON_INSTALL_DIR
  GOROOT GOMODCACHE RUSTUP_HOME JAVA_HOME M2_HOME MAVEN_HOME SDKMAN_DIR ANDROID_HOME DOTNET_ROOT
  RBENV_ROOT GEM_HOME GEM_PATH ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
  LD_LIBRARY_PATH LIBRARY_PATH CPATH PKG_CONFIG_PATH SSL_CERT_FILE SSL_CERT_DIR
  NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
`
  .trim()
  .split(/\s+/);

const SETTINGS = `
  PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR
  XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
  NODE_ENV PYENV_VERSION PYTHONUTF8 PYTHONIOENCODING CONDA_DEFAULT_ENV RBENV_VERSION
  GOPATH GOFLAGS GOPROXY GOPRIVATE GONOSUMDB GOSUMDB GOTOOLCHAIN GOEXPERIMENT
  CGO_ENABLED CGO_CFLAGS CGO_LDFLAGS CARGO_HOME RUSTUP_TOOLCHAIN RUSTFLAGS
  CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS SDKROOT DEVELOPER_DIR
  HTTP_PROXY HTTPS_PROXY NO_PROXY
  SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE HOMEPATH
  APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROCESSOR_ARCHITECTURE
  NUMBER_OF_PROCESSORS OS INCLUDE LIB
`
  .trim()
  .split(/\s+/);

const ALLOWED = new Set([...TOOLCHAIN_VARIABLES, ...SETTINGS]);
const ALLOWED_FAMILY = /^(LC_[A-Z]+|ASDF_[A-Z]+_VERSION|NIX_(CC|CFLAGS|LDFLAGS|LD)\w*)$/;

/** The variables that a test process gets: an allow-list, and those that the user named. */
export function testEnvironment(
  env: NodeJS.ProcessEnv,
  named: readonly string[],
): Record<string, string> {
  const wanted = new Set(named.map(variableName));
  const result: Record<string, string> = {};
  for (const [spelling, value] of Object.entries(env)) {
    if (value === undefined) continue;
    const name = variableName(spelling);
    const allowed = ALLOWED.has(name.toUpperCase()) || ALLOWED_FAMILY.test(name);
    if (wanted.has(name)) result[name] = value;
    else if (allowed) result[name] = withoutLogins(value);
  }
  return result;
}

/** Takes `user:password@` out of every URL, as a proxy's or a mirror's may hold. */
export function withoutLogins(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]+@/g, '');
}

/** Windows ignores case, so `Path` and `PATH` must not both be set. */
function variableName(spelling: string): string {
  return process.platform === 'win32' ? spelling.toUpperCase() : spelling;
}
