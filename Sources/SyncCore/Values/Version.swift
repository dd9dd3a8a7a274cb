/// The release of syncworker, for `--version`, the User-Agent and the package.
package let productVersion = "2.0.0"
