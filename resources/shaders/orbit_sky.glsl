// The sky from within the atmosphere. Vectors are in the eye's frame.
uniform vec3 skyUp;
uniform vec3 skySun;
uniform vec3 zenithColor;
uniform vec3 horizonColor;
uniform vec3 sunsideColor;
uniform float horizonDip; // the sine of it
uniform float skyOpacity;

vec3 skyColor(vec3 direction)
{
    float height = max(dot(direction, skyUp) + horizonDip, 0.0);
    float sunward = 0.5 + 0.5 * dot(direction, skySun);
    sunward *= sunward;
    vec3 color = mix(zenithColor, horizonColor, 1.0 / (1.0 + height * (3.5 + 9.0 * height)));
    return mix(color, sunsideColor, sunward * sunward / (1.0 + height * (4.0 + 40.0 * height)));
}
